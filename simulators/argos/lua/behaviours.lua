---------------------------------------------------------------------------------------------------- Behaviours
-- Each takes its state, and a table that is empty when the state is entered. It returns the two wheel speeds.

local behaviours = {}

{% for file in module_set.behaviours_lua %}
{% include file %}

{% endfor %}
