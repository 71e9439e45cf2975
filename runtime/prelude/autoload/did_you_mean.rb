# defines: DidYouMean
require "did_you_mean"
