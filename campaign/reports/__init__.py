"""Views to handouts: HTML, PDF, Markdown and chat messages.

Nothing is hidden here. A view from `actions.handouts` already holds only what its reader may know.
"""
