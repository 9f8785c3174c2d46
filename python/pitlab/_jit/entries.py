"""The bodies of the functions that C++ calls, as source code with a place for the user's call.

Each has the parameters (first, number, more, out, options), of which all but `number` are
addresses, and returns a number that is not negative. `_refuse` fails as an exception does.
"""

STATE = "state = _array(first, 1, _state)[0]{field}\n"

# Plays move `number`, unless that is -1. Returns a C++ Mover, plus the winner if the game is over.
PLAY = """
if number >= 0:
    {play}
winner_result = {winner}
if winner_result is not None:
    if winner_result == 0 or winner_result == 1 or winner_result == 2:
        return 3 + int(winner_result + 0)
    return _refuse("winner returns {{}}, and not 1, 2, 0 for a draw, or None", winner_result)
to_move_result = {to_move}
if to_move_result == 1 or to_move_result == 2:
    return int(to_move_result + 0) - 1
if {has_chance} and to_move_result == -1:
    return 2
return _refuse("to_move returns {{}}, and not 1, 2 or pitlab.CHANCE", to_move_result)
"""

LEGAL_MOVES = """
moves = _array(out, {capacity}, _uint16)
return {legal_moves}
"""

# Writes a weight for each of the `number` moves at `more`.
CHANCE_WEIGHTS = """
moves, weights = _array(more, number, _uint16), _array(out, number, _float64)
total = 0.0
for index in range(number):
    value = {chance_weight}
    if not 0 <= value < 1e300:
        return _refuse("chance_weight returns {{}}, and not a number of 0 or more", value)
    weights[index] = value
    total += value
if total == 0:
    return _refuse("chance_weight returns {{}} for every move", 0)
return 0
"""

MARGIN = """
value = {margin}
if not -{max_margin} <= value <= {max_margin} or value != int(value):
    return _refuse("margin returns {{}}, and not a whole number within max_margin", value)
_array(out, 1, _int32)[0] = value
return 0
"""

# One of these for each feature. Only the first `number` features are written.
FEATURE = """
{name}_result = {feature}
if not -1e9 <= {name}_result <= 1e9 or {name}_result != int({name}_result):
    return _refuse("{name} returns {{}}, and not a whole number up to a billion", {name}_result)
_array(out, {index} + 1, _int32)[{index}] = {name}_result
if number == {index} + 1:
    return 0
"""

# `number` is the player who observes.
OBSERVE = """
values = _asarray({observe}).ravel()
if len(values) != {size}:
    return _refuse("observe returns {{}} numbers here, but {size} at the start", len(values))
observation = _array(out, {size}, _float32)
for index in range({size}):
    observation[index] = values[index]
return 0
"""

OPTION = "option_{name} = {kind}(_array(options, {index} + 1, _float64)[{index}])\n"

# `first` is the parent's C++ NodeStatistics, and `more` those of its `number` children.
SCORE = """
own = _array(first, 4, _float64)
parent = _Node(own[0], own[1], own[2], own[3])
children, scores = _array(more, (number, 4), _float64), _array(out, number, _float64)
for index in range(number):
    child = _Node(children[index, 0], children[index, 1], children[index, 2], children[index, 3])
    scores[index] = {call}
return 0
"""

# `first` is the state and then, if the policy takes them, the states after its `number` moves.
WEIGHT = """
states = _array(first, {state_count}, _state)
moves, weights = _array(more, number, _uint16), _array(out, number, _float64)
for index in range(number):
    value = {call}
    if not value >= 0:
        return _refuse("weight returns {{}}, and not a number of 0 or more", value)
    weights[index] = value
return 0
"""

EVALUATE = """
state = _array(first, 1, _state)[0]
value = {call}
if value != value:
    return _refuse("evaluate returns {{}}", value)
_array(out, 1, _float64)[0] = value
return 0
"""

SEED = """
_random.seed(number)
_numpy.random.seed(number)
return 0
"""
