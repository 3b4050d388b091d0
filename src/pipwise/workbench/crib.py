"""What someone who knows no Python needs, to write a rule: some lines, and what each does."""

CRIB = {
    'total = roll("2d6")': "Roll dice, and give the result a name. Any notation works, such as 4d6kh3.",
    'dice = pool(3, "d6")': "Roll several dice and keep them apart, lowest first.",
    "points = sum(dice)": "Add up a pool. Compare this with a number, and not the pool itself.",
    "best, worst = max(dice), min(dice)": "The highest die of a pool, and the lowest.",
    "hits = sum(die >= 5 for die in dice)": "Count the dice that show 5 or more. For the sixes alone, dice.count(6).",
    'dice = sorted([*dice[1:], roll("d6")])': "Roll the lowest die of a pool again, and keep the others.",
    "hand = draw(2, [1, 2, 3, 4])": "Draw cards from a deck, without putting them back.",
    'move = choose("Go on?", ["yes", "no"])': "Let the player choose. Add by=1 for a choice of the other side's.",
    'again = choose("Again?", [True, False])': "True and False are yes and no, and need no quotes. "
    'You can then write if again: but a word must be compared, as in if move == "yes":',
    'a, b = reveal("Bid", [1, 2], [1, 2])': "Both sides pick at once, in secret.",
    'secret = roll("d6", seen_by=0)': "Only side 0 sees it; seen_by=[] is face down. "
    "It works on pool, draw and choose too.",
    "show(secret)": "Turn a secret face up. Add to=1 to show it to side 1 alone.",
    'if move == "yes":\n    total += 1': "Do the indented lines only if this holds. Compare by ==, !=, <, <=, > or >=.",
    'while total < 20:\n    total += roll("d6")': "Repeat the indented lines for as long as this holds.",
    "score(1)": "Add to the score as play goes on.",
    'say("A hit!")': "Tell the players something, in Play.",
    "return total >= 22": "End the rule with its outcome: a yes or no, or a number. Best play makes it high.",
}
SEVERAL_SIDES = {
    "@rule(sides=3)": "Give three or more players a score each. Side 2 then chooses with by=2, and scores with to=2.",
    "return [5, 2, 0]": "With sides=, end the rule with a number, or a yes or no, for each side.",
}
