def test_a_hit_amended_to_stun_moves_its_harm(table):
    table.play("""
        hit rook 20
        mark shot
        heal rook 1
        amend shot to hit rook 8 stun
        expect rook.wounds 0
        expect rook.strain 5
        expect rook.crits.due 0
    """)


def test_a_larger_pool_keeps_its_faces_and_asks_only_for_the_new_dice(table):
    table.play("""
        mark before
        check rook stealth difficulty=1 dice=ability:4,ability:2,difficulty:2
        mark sneak
        expect table.check.success 2
    """)
    refusal = str(table.refusal("insert before then armor add rook Mail soak=1 clangy=2"))
    assert "2 × setback" in refusal
    assert "× ability" not in refusal and "× difficulty" not in refusal
    table.play("""
        amend sneak to check rook stealth difficulty=1 setback=2 dice=setback:3,setback:5
        expect table.check.pool ggpkk
        expect table.check.success 1
        expect table.check.advantage -1
        insert before then armor add rook Mail soak=1
        expect table.check.success 1
    """)


def test_striking_a_critical_lowers_the_later_ones(table):
    table.play("""
        crit rook roll=20
        mark first
        crit rook roll=35
        expect rook.crits 20,45
        strike first
        expect rook.crits 35
    """)


def test_what_an_entry_names_may_be_struck_from_under_it(table):
    table.play("""
        rules set genesys.skills.sailing brawn
        mark skill
        rules set genesys.spells.difficulty.summon 2
        mark spell
        weapon add rook Oar skill=sailing damage=+1
        mark oar
        attack rook oar guard difficulty=1 result=1s
        check rook sailing difficulty=1 with=oar result=1s
        cast rook enchant difficulty=1 item=oar effect=Floats result=1s
        cast rook summon result=1s
        refused strike skill
        refused strike spell
        refused strike oar
        strike skill conflicts=drop
        expect guard.wounds 0
        expect rook.strain 2
    """)


def test_striking_a_destiny_roll_can_leave_a_flip_without_its_point(table):
    table.play("""
        session start
        destiny roll rook light=1
        mark lucky
        destiny roll gm dark=1
        destiny flip light
        refused strike lucky
        strike lucky conflicts=drop
        expect table.destiny.dark 1
    """)
