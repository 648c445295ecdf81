"""The web table: pages for the GM and the players, and a JSON API. See docs/web.md and api.md."""
