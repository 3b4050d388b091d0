"""A kernel: passes over the tree of a round, with each side's whole range of lines at once.

It also runs as plain Python, in floats or in rationals. A pass goes only where the other side's strategy may lead, and
a node of the tree is made when it is first needed. A decision with no weights takes the option that ends the round
soonest.

Learning is discounted CFR (Brown and Sandholm, 2019), with the sides taking turns. Predictive CFR+ was slower on Dudo.
"""

from pipwise.jit.language import F64, I32, Struct

INPUTS, LINES, FIRST_STEP, LAST_STEP, WEIGHTS, RANGE = range(6)
"""A block's record has these for each side."""
FIRST_CELL, LAST_CELL, FIRST_LINK, LAST_LINK, ROOM, BLOCK = range(2 * RANGE, 2 * RANGE + 6)

LINE, PARENT, SIZE, USUAL, STEP = range(5)
"""A step's record. A blend has no parent, and in place of a usual option it has the place of its first term."""

KEPT, TRIED, PLANES = range(3)
"""A node has a weight in each plane for each line that its block makes. In learning, the regrets are what is tried."""

READING, RECORDING, LEARNING = range(3)
ZERO, SIGN, RATE, FADING, FLOORS = range(5)


class Pass(Struct):
    blocks: I32
    steps: I32
    term_lines: I32
    term_shares: F64
    cell_lines: I32
    cell_worths: F64
    """For `flow`, this is where each cell's reach is added up."""
    links: I32
    """Each has a block, and for each side the place of its lines in `link_lines`."""
    link_lines: I32
    link_chances: F64
    nodes: I32
    """A node has the place of its weights, and then a node for each link. Node 0 has none, and leads to itself."""
    weights: F64
    used: I32
    """How much of `nodes` and of `weights`."""
    room: F64
    """For each block on the way, the reach of each line of the other side and then the value of each of one's own."""
    figures: F64
    """A weight counts only above its side's floor, as a share of the decision's mean weight."""
    planes: I32
    """Where each side's strategy lies."""
    side: int
    mode: int
    block: int
    node: int
    work: int
    stop: int


def walk(work: Pass) -> int:
    """From the reaches at the start of `room`: what each line is worth to side 0, with the best reply or as learnt."""
    _walk(work, work.block, work.node, 0)
    return work.stop


def flow(work: Pass) -> int:
    _flow(work, work.block, work.node, 0)
    return work.stop


def _walk(work: Pass, block: int, node: int, reach: int) -> None:
    blocks, room, lines, side = work.blocks, work.room, work.link_lines, work.side
    own, other = block * BLOCK + side * RANGE, block * BLOCK + (1 - side) * RANGE
    values = reach + blocks[other + LINES]
    later = values + blocks[own + LINES]
    _spread(work, block, node, 1 - side, reach)
    if work.mode == LEARNING:
        kept, rate = work.nodes[node] + blocks[other + WEIGHTS] - blocks[other + INPUTS], work.figures[RATE]
        for line in range(blocks[other + INPUTS], blocks[other + LINES]):
            work.weights[kept + line] += rate * room[reach + line]
    for place in range(values, later):
        room[place] = work.figures[ZERO]
    cells, worths = work.cell_lines, work.cell_worths
    for cell in range(blocks[block * BLOCK + FIRST_CELL], blocks[block * BLOCK + LAST_CELL]):
        room[values + cells[2 * cell + side]] += worths[cell] * room[reach + cells[2 * cell + 1 - side]]
    work.work += later - reach + blocks[block * BLOCK + LAST_CELL] - blocks[block * BLOCK + FIRST_CELL]
    first = blocks[block * BLOCK + FIRST_LINK]
    for link in range(first, blocks[block * BLOCK + LAST_LINK]):
        if _enter(work, link, 1 - side, reach, later) and not work.stop:
            onward = work.links[3 * link]
            child = work.nodes[node + 1 + link - first]
            if not child and work.mode != READING:
                child = work.nodes[node + 1 + link - first] = _made(work, onward)
            _walk(work, onward, child, later)
            found, given = (
                later + blocks[onward * BLOCK + (1 - side) * RANGE + LINES],
                work.links[3 * link + 1 + side],
            )
            for line in range(blocks[onward * BLOCK + side * RANGE + INPUTS]):
                room[values + lines[given + line]] += room[found + line]
    _gather(work, own, work.nodes[node], values)


def _flow(work: Pass, block: int, node: int, first: int) -> None:
    blocks, room, cells = work.blocks, work.room, work.cell_lines
    second = first + blocks[block * BLOCK + LINES]
    later = second + blocks[block * BLOCK + RANGE + LINES]
    _spread(work, block, node, 0, first)
    _spread(work, block, node, 1, second)
    for cell in range(blocks[block * BLOCK + FIRST_CELL], blocks[block * BLOCK + LAST_CELL]):
        work.cell_worths[cell] += room[first + cells[2 * cell]] * room[second + cells[2 * cell + 1]]
    start = blocks[block * BLOCK + FIRST_LINK]
    for link in range(start, blocks[block * BLOCK + LAST_LINK]):
        onward, is_reached = work.links[3 * link], False
        for line in range(blocks[onward * BLOCK + RANGE + INPUTS]):
            share = room[second + work.link_lines[work.links[3 * link + 2] + line]]
            room[later + blocks[onward * BLOCK + LINES] + line], is_reached = share, is_reached or share > 0
        if is_reached and _enter(work, link, 0, first, later) and not work.stop:
            _flow(work, onward, work.nodes[node + 1 + link - start], later)


def _enter(work: Pass, link: int, side: int, reach: int, later: int) -> bool:
    """Hand the side's reaches on along a link, with its chance. False if they are all 0."""
    room, lines, given, is_reached = work.room, work.link_lines, work.links[3 * link + 1 + side], False
    for line in range(work.blocks[work.links[3 * link] * BLOCK + side * RANGE + INPUTS]):
        room[later + line] = share = room[reach + lines[given + line]] * work.link_chances[link]
        is_reached = is_reached or share > 0
    return is_reached


def _made(work: Pass, block: int) -> int:
    node, start = work.used[0], work.used[1]
    work.used[0] += 1 + work.blocks[block * BLOCK + LAST_LINK] - work.blocks[block * BLOCK + FIRST_LINK]
    work.used[1] += work.blocks[block * BLOCK + ROOM]
    work.nodes[node] = start
    return node


def _spread(work: Pass, block: int, node: int, side: int, reach: int) -> None:
    """From the reaches of the side's inputs, those of all its lines."""
    room, steps, weights, own = work.room, work.steps, work.weights, block * BLOCK + side * RANGE
    made = work.blocks[own + LINES] - work.blocks[own + INPUTS]
    start = work.nodes[node] + work.blocks[own + WEIGHTS] + work.planes[side] * made - work.blocks[own + INPUTS]
    zero, floor = work.figures[ZERO], work.figures[FLOORS + side]
    for step in range(work.blocks[own + FIRST_STEP], work.blocks[own + LAST_STEP]):
        first, size, usual = steps[step * STEP + LINE], steps[step * STEP + SIZE], steps[step * STEP + USUAL]
        total = least = zero
        if steps[step * STEP + PARENT] < 0:
            for term in range(usual, usual + size):
                total += work.term_shares[term] * room[reach + work.term_lines[term]]
            room[reach + first] = total
            continue
        before = room[reach + steps[step * STEP + PARENT]]
        if before > 0:
            for line in range(first, first + size):
                total += max(weights[start + line], zero)
            if floor > 0:
                least, total = floor * total / size, zero
                for line in range(first, first + size):
                    total += weights[start + line] if weights[start + line] > least else zero
        if total > 0:
            share = before / total
            for line in range(first, first + size):
                room[reach + line] = share * weights[start + line] if weights[start + line] > least else zero
        else:
            for line in range(first, first + size):
                room[reach + line] = zero
            room[reach + first + usual] = before


def _gather(work: Pass, own: int, weights: int, values: int) -> None:
    """From the values of the lines that the side makes, those of its inputs."""
    room, steps, sign = work.room, work.steps, work.figures[SIGN]
    made = work.blocks[own + LINES] - work.blocks[own + INPUTS]
    tried = weights + work.blocks[own + WEIGHTS] + TRIED * made - work.blocks[own + INPUTS]
    step = work.blocks[own + LAST_STEP]
    while step > work.blocks[own + FIRST_STEP]:
        step -= 1
        first, size, usual = steps[step * STEP + LINE], steps[step * STEP + SIZE], steps[step * STEP + USUAL]
        parent = steps[step * STEP + PARENT]
        if parent < 0:
            for term in range(usual, usual + size):
                room[values + work.term_lines[term]] += work.term_shares[term] * room[values + first]
        elif work.mode == LEARNING:
            room[values + parent] += _learn(work, values + first, tried + first, size, usual)
        else:
            best = first + usual
            for line in range(first, first + size):
                if sign * room[values + line] > sign * room[values + best]:
                    best = line
            room[values + parent] += room[values + best]
            if work.mode == RECORDING:
                for line in range(first, first + size):
                    work.weights[tried + line] = sign * sign if line == best else work.figures[ZERO]


def _learn(work: Pass, values: int, regrets: int, size: int, usual: int) -> float:
    """Add to the options' regrets. Gives the decision's value with the regrets as they were."""
    room, weights, sign, fading = work.room, work.weights, work.figures[SIGN], work.figures[FADING]
    total = value = 0.0
    for option in range(size):
        weight = max(weights[regrets + option], 0.0)
        total, value = total + weight, value + weight * room[values + option]
    value = value / total if total > 0 else room[values + usual]
    for option in range(size):
        old = weights[regrets + option]
        weights[regrets + option] = fading * max(old, 0.0) + min(old, 0.0) / 2 + sign * (room[values + option] - value)
    return value
