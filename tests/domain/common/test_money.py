import pytest

from campaign_ledger.ledger import BadInput, Forbidden, Refusal


def coins(table):
    return {it.name: it.amount for it in table.ledger.balance("coin")[0].holders}


def test_a_split_leaves_the_remainder(party):
    party.play("earn purse Coin 131\nsplit purse coin to=everyone")
    assert coins(party) == {"Mara": 65, "Tull": 65, "Purse": 1}


def test_one_who_splits_may_keep_a_share(party):
    party.play("earn mara Coin 10\nsplit mara coin 9 to=mara,tull,purse")
    assert coins(party) == {"Mara": 4, "Tull": 3, "Purse": 3}


def test_a_payment_needs_the_money_and_room_for_it(party):
    party.play("earn mara Coin 5\nmeter add tull Coin 0 max=3")
    assert str(party.refusal("pay mara coin 6")) == "Mara has 5 Coin, and cannot pay 6."
    assert "would not fit" in str(party.refusal("pay mara coin 4 to=tull"))


def test_striking_income_names_the_purchase_that_it_paid_for(party):
    party.play(
        "session start\nearn mara Coin 50\nmark wage\nsession start\npay mara coin 30 -- A mule."
    )
    party.do("insert wage then earn mara Coin 1")
    [conflict] = party.do("strike wage", dry_run=True).preview.conflicts
    assert (conflict.before.story, conflict.problem) == (
        "A mule.",
        "Mara has 1 Coin, and cannot pay 30.",
    )
    with pytest.raises(Refusal):
        party.do("strike wage")


def test_players_pay_from_their_own_and_from_a_stash_but_earn_nothing(party):
    party.do("earn mara,tull,purse Coin 10")
    ana = party.player("Ana")
    ana.play("pay mara coin 1\npay purse coin 2 to=quill\nsplit purse coin to=everyone")
    for line in ("pay tull coin 1", "earn mara Coin 1"):
        assert isinstance(ana.refusal(line), Forbidden)
    assert coins(ana) == {"Mara": 13, "Tull": 14, "Purse": 0}


def test_a_change_for_many_says_what_was_cut_off(party):
    party.play("meter add mara Stress 8 max=9\nmeter add tull Stress 0 max=9")
    warnings = party.do("meter change everyone stress +3").warnings
    assert warnings == ("Mara's Stress stops at 9, so 2 is cut off.",)
    assert party.get("tull.meter.stress") == 3


def test_set_adds_only_with_the_sign_before_the_equals(party):
    party.play("earn mara Coin 10\nset mara meter.coin+=5\nset mara meter.coin-=1")
    assert party.get("mara.meter.coin") == 14
    [warning] = party.do("set mara meter.coin=+1").warnings
    assert (party.get("mara.meter.coin"), warning) == (
        1,
        "meter.coin was 14, and is now 1. To add: meter.coin+=1",
    )


def test_a_secret_meter_stays_secret_until_it_is_revealed(party):
    party.play("meter add mara Doom 1 secret\nmark doom")
    seen = party.players.log()
    party.play(
        "meter change mara doom +1\nset mara meter.doom+=1\nearn mara doom 2\npay mara doom 1"
    )
    assert party.players.log() == seen
    party.do("reveal doom")
    assert party.players.get("mara.meter.doom") == 4


def test_players_are_told_what_they_gain_from_a_secret_payer(party):
    party.play("stash add Hoard secret\nearn hoard coin 12\nmeter add quill coin 0")
    told = party.do("split hoard coin to=mara,tull,quill").summary
    assert told == "Hoard pays 4 coin each to Mara, Tull and Harbourmaster Quill."
    assert party.players.log()[-1] == "Mara and Tull each gain 4 coin."
    party.play("meter add tull Debt 0 secret\nearn hoard Debt 2\npay hoard debt 2 to=tull")
    assert "Debt" not in "".join(party.players.log())


def test_an_amount_before_its_meter_gets_the_right_order(party):
    party.do("earn mara coin 5")
    assert "The meter's name comes before the number." in party.mistake("pay mara 3 coin")


def test_everyone_pays_the_whole_amount_or_nobody_pays(party):
    party.play("earn everyone Coin 5\npay everyone coin 2 to=purse\npay tull coin 1")
    assert str(party.refusal("pay everyone coin 3")) == "Tull has 2 Coin, and cannot pay 3."
    assert coins(party) == {"Mara": 3, "Tull": 2, "Purse": 4}


def test_when_everyone_pays_one_of_them_the_others_pay(party):
    party.play("earn everyone Coin 5\npay everyone coin 2 to=mara")
    assert coins(party) == {"Mara": 7, "Tull": 3}


def test_a_list_of_payers_cannot_overfill_the_one_who_is_paid(party):
    party.play("earn everyone Coin 5\nmeter add purse Coin 0 max=3")
    assert "would not fit" in str(party.refusal("pay everyone coin 2 to=purse"))


def test_a_player_cannot_make_everyone_pay(party):
    party.play("earn everyone Coin 5\ncharacter add Nyx player=Cy meter.coin=5")
    with pytest.raises(Forbidden, match="cannot act for Mara"):
        party.player("Cy").do("pay nyx,mara coin 1")


@pytest.mark.parametrize("line", ["pay mara coin 1 to=everyone", "item add everyone Rope"])
def test_everyone_in_the_place_of_one_name_says_what_to_do(party, line):
    party.do("earn mara Coin 5")
    with pytest.raises(BadInput, match="Enter it once for each"):
        party.do(line)
