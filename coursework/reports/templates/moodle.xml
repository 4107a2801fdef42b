{# For Moodle's question bank. A numerical question has a category of its own, from which a quiz draws at random. #}
{% macro feedback(why) %}<feedback format="html"><text>{{ book.block(why) }}</text></feedback>{% endmacro %}
<quiz>
{% for chapter, title, variants in items %}
  {% set choice = variants[0].options is defined %}
  <question type="category"><category><text>$course$/top/{{ book.TITLE }}/Chapter {{ chapter }}{{ "" if choice else "/" ~ title }}</text></category></question>
  {% for shown in variants %}
  <question type="{{ 'multichoice' if choice else 'numerical' }}">
    <name><text>{{ title }}{{ "" if choice else ", variant " ~ loop.index }}</text></name>
    <questiontext format="html"><text>{{ book.prompt(shown) }}{{ "<p>Type a decimal with a point, not a fraction.</p>" if not choice and shown.decimals else "" }}</text></questiontext>
    <defaultgrade>1</defaultgrade>
    {% if choice %}
    <single>true</single><shuffleanswers>true</shuffleanswers><answernumbering>ABCD</answernumbering>
    {% for option in shown.options %}
    <answer fraction="{{ 100 * option.right }}" format="html"><text>{{ book.inline(option.text) }}</text>{{ feedback(option.why) }}</answer>
    {% endfor %}
    {% else %}
    {% for value, radius, why in shown.ranges %}{# Moodle takes the first that matches, and the right one is first. #}
    <answer fraction="{{ 100 * loop.first }}"><text>{{ plain(value) }}</text><tolerance>{{ plain(radius) }}</tolerance>{{ feedback(why) }}</answer>
    {% endfor %}
    <answer fraction="0"><text>*</text><tolerance>0</tolerance>{{ feedback(shown.why) }}</answer>
    {% endif %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
