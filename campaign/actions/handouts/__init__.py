"""The views that handouts are made from. All hiding is done here, before any renderer runs.

`audience` decides which battles and armies a reader knows; `enemy_view` and `rounds` decide what
shows of a side that they do not.
"""
