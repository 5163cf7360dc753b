"""The timeline: links that agree with each other, a day for each event, and questions about both."""
