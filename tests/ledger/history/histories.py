"""Random turns of a history: play, undo, branches and corrections."""


def some_history(chance, reader, turn):
    point = chance.choice([entry.number for entry in reader.entries()][15:] or [15])
    branch = chance.choice(list(reader.branches))
    return chance.choice(
        [
            "meter change mara coin +1\nroll 1d6\nnote secret -- A door.\n" * 4,
            f"clock add Secret{turn} 6 secret\nclock tick secret{turn}\nnote -- Rain.",
            f"undo {chance.randint(1, 25)}",
            f"undo {chance.randint(3, 25)}\nredo 2",
            f"rewind {point}\nundo",
            f"branch b{turn}x at={point}",
            f"switch {branch}",
            f"publish {branch}",
            f"mark m{turn}x",
            f"strike {point} conflicts=drop",
            f"amend {point} conflicts=drop to note secret -- It never happened.",
            f"insert {point} conflicts=drop then meter change mara coin +2",
            f"pick {branch} conflicts=drop",
        ]
    )
