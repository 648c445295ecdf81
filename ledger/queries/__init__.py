"""Reading a campaign: `Reader`, and the questions that are answered through it."""
