new_comments: state.zendesk.comments.filter(c, created.zendesk.comments.exists(own, own.id == c.id))
