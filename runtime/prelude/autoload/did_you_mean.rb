# defines: DidYouMean
dispatch(self).require "did_you_mean"
