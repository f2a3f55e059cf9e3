# Works on its own, and asks nothing.
takeover: false
search: true
