def test_a_game_file_is_called_by_its_title(campaign):
    assert "with the Fifth edition rules" in campaign("init it --rules fifth").out
    campaign(
        "run -",
        "rules add forged\nrules add rest\ncharacter add Wick rules=forged\ncharacter add Mara",
    )
    assert campaign("sheet wick").out.startswith("Wick (Forged in the Dark)")
    assert "a Forged in the Dark sheet, and heal belongs to" in (campaign("heal wick 1").err)
    assert "already has a Fifth edition sheet" in campaign("set mara rules=forged").err


def test_a_title_that_starts_with_the_gets_no_second_one(campaign, tmp_path):
    (path := tmp_path / "caper.toml").write_text('name = "caper"\ntitle = "The Caper"\n[moves.go]')
    campaign("init it")
    assert "takes up the Caper rules." in campaign("run -", f'rules add "{path}"').out
    assert "with the Caper rules" in campaign(f'init other --rules "{path}"').out


def test_a_title_takes_the_right_article_before_a_sheet(campaign, tmp_path):
    text = 'name = "odd"\ntitle = "The Odd Job"\n[sheet]\ngrit = 1\n[moves.go]'
    (path := tmp_path / "odd.toml").write_text(text)
    campaign(f'init it --rules "{path}"')
    campaign("run -", "character add Wick\nrules add rest")
    assert "already has an Odd Job sheet" in campaign("set wick rules=rest").err
