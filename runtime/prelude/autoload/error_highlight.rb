# defines: ErrorHighlight
dispatch(self).require "error_highlight"
