"""What a contestant would write for a brute force: the Grundy value by a memoised recursion over a file's moves.

It is called with the path of a problem file, and reads `n [k]`, the edges and any piles from standard input.
"""

import functools
import runpy
import sys
from types import SimpleNamespace

rules = runpy.run_path(sys.argv[1])
head, *rows = [list(map(int, line.split())) for line in sys.stdin]
n = head[0]
tree = SimpleNamespace(nodes=list(range(1, n + 1)), root=1, k=head[-1], parent={1: None}, depth={1: 0})
tree.pile = dict(zip(tree.nodes, rows[-1]))
order = [1]
for v in order:
    for u in [a + b - v for a, b in rows[: n - 1] if v in (a, b) and a + b - v != tree.parent[v]]:
        tree.parent[u], tree.depth[u] = v, tree.depth[v] + 1
        order.append(u)
tree.subtree = {v: frozenset([v]) for v in order}
for v in reversed(order[1:]):
    tree.subtree[tree.parent[v]] |= tree.subtree[v]


@functools.cache
def grundy(state: object) -> int:
    reached = {grundy(after) for after in rules["moves"](tree, state).values()}
    return next(value for value in range(len(reached) + 1) if value not in reached)


sys.setrecursionlimit(100_000)
print(grundy(rules["start"](tree)), grundy.cache_info().currsize)
