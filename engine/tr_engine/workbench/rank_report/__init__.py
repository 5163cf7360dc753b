"""The report of `rank`: as text, as JSON and as a web page."""
