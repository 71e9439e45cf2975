# A thread's block has its own $~, and cannot return from the method that it was written in.
def threaded
  "outer" =~ /o(u)/
  p Thread.new { [$~, "inner" =~ /(n)/, $1] }.value, $1
  p Thread.new { begin; return; rescue LocalJumpError => error; error.class; end }.value
end
threaded

def from_singleton
  class << self
    return :inner
  end
  :outer
end
p from_singleton
