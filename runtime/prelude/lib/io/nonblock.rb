class IO
  def nonblock? = fcntl(Primitive::Sys.c_constant(:F_GETFL)) & File::NONBLOCK != 0

  def nonblock=(on)
    Primitive::Streams.set_nonblocking(fileno, on)
  end

  def nonblock(on = true)
    raise ArgumentError, "called without block" unless block_given?
    previous = nonblock?
    begin
      self.nonblock = on
      yield self
    ensure
      self.nonblock = previous
    end
  end
end
