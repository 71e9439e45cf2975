class UNIXSocket < BasicSocket
  def self.pair(type = :STREAM, protocol = 0, &) = Primitive::Sockets.pair(self, Socket::AF_UNIX, type, protocol, &)

  class << self
    alias socketpair pair
  end

  def initialize(path) = open_at(path, false) { |address| Primitive::Sockets.connect_and_wait(self, address) }

  def path = @__path&.dup || Primitive::Sockets.path_of(getsockname)

  def addr = Primitive::Sockets.unix_row(getsockname)

  def peeraddr = Primitive::Sockets.unix_row(getpeername)

  def recvfrom(length, flags = nil, buffer = nil)
    Primitive::Sockets.receive_from(self, length, flags, buffer, true) { |sender| Primitive::Sockets.unix_row(sender) }
  end

  def send_io(io)
    fd = if IO === io then io.fileno
    elsif Primitive.responds_to?(io, :fileno) then dispatch(io).fileno
    elsif Primitive.responds_to?(io, :to_int) then io
    else raise TypeError, "neither IO nor file descriptor"
    end
    rights = [Socket::SOL_SOCKET, Socket::SCM_RIGHTS, [Primitive::Sys.to_c_int(fd)].pack("i")]
    Primitive::Sockets.transmit_with_controls(self, "\0", 0, nil, [rights], true)
    nil
  end

  def recv_io(klass = IO, mode = nil)
    message = Primitive::Sockets.retrying(self, IO::READABLE, true) do |fd|
      Primitive::Sockets.receive_message(fd, 1, 0, Primitive::Sockets::CONTROL_ROOM)
    end
    controls = Primitive::Sockets.check(message, "recvmsg(2)")[3]
    rights = controls.select { |level, type| level == Socket::SOL_SOCKET && type == Socket::SCM_RIGHTS }
    fds = rights.flat_map { |control| control[2].unpack("i*") }
    unless fds.size == 1
      fds.each { |fd| Primitive::Sys.close(fd) }
      raise SocketError, "file descriptor was not passed (#{fds.size} came instead of one)"
    end
    klass.nil? ? fds[0] : dispatch(klass).for_fd(fds[0], *mode)
  end

  internal

  # The block connects or binds.
  def open_at(path, keeps_path)
    is_abstract = String === path && (path.empty? || path.getbyte(0) == 0)
    path = is_abstract ? path.dup : Primitive::Files.to_path(path).dup
    address = Primitive::Sockets.unix_address(path)
    fd = Primitive::Sockets.check(Primitive::Sockets.open_socket(Socket::AF_UNIX, Socket::SOCK_STREAM, 0), "socket(2)")
    Primitive::Sockets.adopt(self, fd)
    @__path = path if keeps_path && !path.empty?
    result = Primitive::Sockets.setting_up(self) { yield address }
    Primitive::Sockets.check(result, "connect(2) for #{is_abstract ? path.inspect : path}")
  end
end

class UNIXServer < UNIXSocket
  def initialize(path)
    open_at(path, true) do |address|
      bound = Primitive::Sockets.bind(fileno, address)
      bound < 0 ? bound : start_listening(Socket::SOMAXCONN)
    end
  end

  def inspect = @__path ? "#<#{Primitive.class_of(self)}:#{@__path}#{" (closed)" if closed?}>" : super

  def listen(backlog) = start_listening(backlog)

  def accept = Primitive::Sockets.adopt(UNIXSocket.allocate, sysaccept)

  def sysaccept = Primitive::Sockets.accept_and_wait(self)[0]

  private

  def __accept_nonblock(exception)
    Primitive::Sockets.accept_at_once(self, exception) { |fd, _| Primitive::Sockets.adopt(UNIXSocket.allocate, fd) }
  end
end
