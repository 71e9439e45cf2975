# A loop that is entered in mid-run must not keep the values that its variables had at that moment.
Link = Struct.new(:next)

def stream(count)
  link = Link.new
  while (count -= 1) > 0
    link = link.next = Link.new
    if count == 1
      GC.start
      return ObjectSpace.each_object(Link).count
    end
  end
end

p stream(300_000) < 1000
