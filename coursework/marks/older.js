// Move the work that a page of format 2 left in this browser into the outbox.
function adoptOlderWork({ sheet, answers }, outbox) {
  for (const answer of answers.filter(({ older }) => older)) {
    const [keys, currentFile] = answer.older;
    for (const key of keys) {
      const entry = outbox.stored(`${sheet} ${key}`);
      if (!entry) continue;
      const made = new Date(parseInt(entry.stamp?.slice(5) ?? "0", 36)).toISOString();
      const file = entry.file.replace("-", "");
      // A mark for a file that has since changed goes to the log as an earlier answer's.
      const name = file === currentFile ? answer.name : `${answer.name.split(".")[0]}.${file}`;
      if (made > timeOf(outbox.get(name)) && made > answer.taken.marked) {
        const marked = entry.mark === null ? "" : made;
        outbox.set(name, { ...entry, marked, commented: made, key: answer.key.split(answer.name)[0] + name });
      }
    }
  }
}
