# concurrent-ruby picks its locks and collections by engine. Tancho's threads share one lock, as CRuby's do.
module Concurrent::Utility::EngineDetector
  remove_method :on_cruby?

  def on_cruby? = true
end
