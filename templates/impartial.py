"""Pluck one leaf, or two leaves of one parent. The root stays. Whoever cannot move loses."""
TITLE = "Plucking"
INPUT = "n:2..1e5; edges"
WORDS = ("Alice", "Bob")

def start(tree):
    return frozenset(tree.nodes)

def moves(tree, left):
    parent = tree.parent
    leaves = left - {parent[v] for v in left}
    leaves -= {tree.root}
    found = {v: left - {v} for v in leaves}
    for u in leaves:
        for v in leaves:
            if u < v and parent[u] == parent[v]:
                found[u, v] = left - {u, v}
    return found
