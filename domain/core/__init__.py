"""The framework that games are built from: state, commands, events, field types and dice."""
