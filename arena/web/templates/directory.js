{% import "parts.html" as parts with context %}
window.directory = {
  bots: [
    {% for row in rows %}
    {{ [links.slug(row.bot), parts.bot_name(row.bot).unescape(), parts.makers(row).striptags()] | tojson }},
    {% endfor %}
  ],
  replays: {{ (none if site.live else site.replays | sort) | tojson }},
};
