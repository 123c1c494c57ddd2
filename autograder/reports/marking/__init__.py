"""The marking page: written answers, and whatever else needs a person.

`desk` holds one marker's view of an output folder, and `piles` sorts its answers. `views` draws the
page's parts, `changes` checks and saves what comes back, and `server` joins them to a browser.
"""
