class BasicSocket
  def self.do_not_reverse_lookup = !Primitive::Sockets.reverse_lookup?

  def self.do_not_reverse_lookup=(off)
    Primitive::Sockets.reverse_lookup = !off
  end

  def self.for_fd(fd)
    fd = Primitive::Sys.to_c_int(fd)
    result = Primitive::Sockets.getsockopt(fd, Socket::SOL_SOCKET, Socket::SO_TYPE)
    raise Errno::EBADF, "not a socket file descriptor" if result == -Errno::ENOTSOCK::Errno
    Primitive::Sockets.check(result, "fstat(2)")
    Primitive::Sockets.adopt(allocate, fd)
  end

  def initialize(*)
    raise(NoMethodError, "undefined method 'initialize' for an instance of #{Primitive.class_of(self)}")
  end

  def do_not_reverse_lookup = fileno && !@__reverse_lookup

  def do_not_reverse_lookup=(off)
    @__reverse_lookup = fileno && !off
  end

  def close_read = close_half(Socket::SHUT_RD, :readable, :writable)

  def close_write = close_half(Socket::SHUT_WR, :writable, :readable)

  def shutdown(how = nil)
    how = how.nil? ? Socket::SHUT_RDWR : Primitive::Sockets.to_shutdown(how)
    raise ArgumentError, "`how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR" unless how.between?(0, 2)
    Primitive::Sockets.check(Primitive::Sockets.shutdown(fileno, how), "shutdown(2)")
  end

  def getsockname = Primitive::Sockets.check(Primitive::Sockets.getsockname(fileno), "getsockname(2)")

  def getpeername = Primitive::Sockets.check(Primitive::Sockets.getpeername(fileno), "getpeername(2)")

  def local_address = Primitive::Sockets.addrinfo_for(self, getsockname)

  def remote_address = Primitive::Sockets.addrinfo_for(self, getpeername)

  def getpeereid
    credentials = Primitive::Sockets.getsockopt(fileno, Socket::SOL_SOCKET, Socket::SO_PEERCRED)
    Primitive::Sockets.check(credentials, "getsockopt(SO_PEERCRED)").unpack("x4II")
  end

  def getsockopt(level, name)
    family = Primitive::Sockets.family(self)
    level = Primitive::Sockets.to_level(family, level)
    name = Primitive::Sockets.to_option_name(family, level, name)
    data = Primitive::Sockets.check(Primitive::Sockets.getsockopt(fileno, level, name), "getsockopt(2)")
    Socket::Option.new(family, level, name, data)
  end

  def setsockopt(*arguments)
    if arguments.size == 1
      unless Socket::Option === (option = arguments[0])
        raise TypeError, "wrong number of arguments (given 1, expected 3)"
      end
      arguments = [dispatch(option).level, dispatch(option).optname, dispatch(option).data]
    end
    Primitive.check_argument_count(arguments, 3, 3)
    level, name, value = arguments
    family = Integer === level && Integer === name ? Socket::AF_UNSPEC : Primitive::Sockets.family(self)
    level = Primitive::Sockets.to_level(family, level)
    name = Primitive::Sockets.to_option_name(family, level, name)
    data = case value
    when Integer then [Primitive::Sys.to_c_int(value)].pack("i")
    when true, false then [value ? 1 : 0].pack("i")
    else Primitive.to_str(value)
    end
    Primitive::Sockets.check(Primitive::Sockets.setsockopt(fileno, level, name, data), "setsockopt(2)")
  end

  def send(data, flags = nil, address = nil)
    data, flags = Primitive.to_str(data), Primitive::Sys.to_c_int(flags || 0)
    address &&= Primitive::Sockets.to_address(address)
    count = Primitive::Sockets.transmit_data(self, data, flags, address)
    Primitive::Sockets.check(count, address ? "sendto(2)" : "send(2)")
  end

  def recv(length, flags = nil, buffer = nil) = Primitive::Sockets.receive_data(self, length, flags, buffer, true)

  private

  def __recv_nonblock(length, flags, buffer, exception)
    Primitive::Sockets.receive_data(self, length, flags, buffer, false, exception)
  end

  def __recvmsg(length, flags, control_length, rights)
    Primitive::Sockets.receive_with_controls(self, length, flags, control_length, rights, true)
  end

  def __recvmsg_nonblock(length, flags, control_length, rights, exception)
    Primitive::Sockets.receive_with_controls(self, length, flags, control_length, rights, false, exception)
  end

  def __sendmsg(data, flags, address, controls)
    Primitive::Sockets.transmit_with_controls(self, data, flags, address, controls, true)
  end

  def __sendmsg_nonblock(data, flags, address, controls, exception)
    Primitive::Sockets.transmit_with_controls(self, data, flags, address, controls, false, exception)
  end

  # The library's Ruby half overrides IO's two methods, which already leave a socket's blocking mode alone.
  def __read_nonblock(length, buffer, exception) = read_nonblock(length, buffer, exception: !!exception)

  def __write_nonblock(data, exception) = write_nonblock(data, exception: !!exception)

  internal

  def looks_up_names? = @__reverse_lookup

  def close_half(how, half, other_half)
    Primitive::Streams.flush(self) if half == :writable
    Primitive::Sockets.shutdown(fileno, how)
    Primitive::Streams.flag?(self, other_half) ? Primitive::Streams.set_flag(self, half, false) : close
    nil
  end

  def start_listening(backlog)
    backlog = Primitive::Sys.to_c_int(backlog)
    Primitive::Sockets.check(Primitive::Sockets.listen(fileno, backlog), "listen(2)")
  end
end
