"""The day of each event: candidate sources, a decoder that chooses among them, and the network of days."""
