"""Pluck one leaf, or two leaves of one parent. The root stays. Whoever cannot move loses."""
TITLE = "Plucking"
INPUT = "n:2..1e5; edges"
WORDS = ("Alice", "Bob")

def start(tree):
    return frozenset(tree.nodes)

def moves(tree, left):
    leaves = left - {tree.parent[v] for v in left} - {tree.root}
    found = {v: left - {v} for v in leaves}
    for u in leaves:
        for v in leaves:
            if u < v and tree.parent[u] == tree.parent[v]:
                found[u, v] = left - {u, v}
    return found
