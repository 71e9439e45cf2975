class IPSocket < BasicSocket
  undef_method :getpeereid

  def self.getaddress(host) = Primitive::Sockets.ip_of(Primitive::Sockets.resolve(host, nil)[0][0])

  def addr(reverse_lookup = nil) = address_row(getsockname, reverse_lookup)

  def peeraddr(reverse_lookup = nil) = address_row(getpeername, reverse_lookup)

  def recvfrom(length, flags = nil, buffer = nil)
    Primitive::Sockets.receive_from(self, length, flags, buffer, true) { |sender| address_row(sender, nil) }
  end

  def inspect
    text, fd = super, Primitive::Streams.raw_fd(self)
    address = Primitive::Sockets.getsockname(fd) if fd && fd >= 0
    return text unless String === address
    family = Primitive::Sockets.full_name(Primitive::Sockets.family_of(address), "AF_") or return text
    names = Primitive::Sockets.getnameinfo(address, Primitive::Sockets::NUMERIC_NAMES)
    "#{[text.delete_suffix(">"), family, *(names if Array === names)].join(", ")}>"
  end

  internal

  # A stream has no sender.
  def address_row(address, reverse_lookup)
    looks_up = Primitive::Sockets.looks_up_name?(reverse_lookup, looks_up_names?)
    Primitive::Sockets.ip_row(address, looks_up) unless address.empty?
  end
end

class TCPSocket < IPSocket
  def self.gethostbyname(host)
    Primitive::Warnings.warn("TCPSocket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.")
    Primitive::Sockets.host_entry(host) { |address| Primitive::Sockets.ip_of(address) }
  end

  def initialize(host, service, local_host = nil, local_service = nil,
                 resolv_timeout: nil, connect_timeout: nil, open_timeout: nil, fast_fallback: nil)
    if open_timeout && (connect_timeout || resolv_timeout)
      raise ArgumentError, "Cannot specify open_timeout along with connect_timeout or resolv_timeout"
    end
    deadline = Primitive::Sockets.now + open_timeout if open_timeout
    hints = { type: Socket::SOCK_STREAM, timeout: open_timeout || resolv_timeout }
    answers = Primitive::Sockets.resolve(host, service, **hints)
    local_answers = Primitive::Sockets.resolve(local_host, local_service, **hints) if local_host || local_service
    races = answers.size > 1 && (fast_fallback.nil? ? Socket.tcp_fast_fallback : fast_fallback)
    dialer = Primitive::Sockets::Dialer.new(host, service, local_host, local_service)
    fd = dialer.dial(answers, local_answers, races:, each_timeout: connect_timeout, deadline:)
    Primitive::Sockets.adopt(self, fd)
  end
end

class TCPServer < TCPSocket
  def initialize(*arguments)
    Primitive.check_argument_count(arguments, 1, 2)
    host, service = arguments.size == 1 ? [nil, *arguments] : arguments
    result = nil
    answers = Primitive::Sockets.resolve(host, service, type: Socket::SOCK_STREAM, flags: Socket::AI_PASSIVE)
    answers.each do |address, *kind|
      next if (result = Primitive::Sockets.open_socket(*kind.first(3))) < 0
      result = Primitive::Sockets.setting_up(Primitive::Sockets.adopt(self, result)) do
        setsockopt(Socket::SOL_SOCKET, Socket::SO_REUSEADDR, 1)
        bound = Primitive::Sockets.bind(fileno, address)
        bound < 0 ? bound : start_listening(Socket::SOMAXCONN)
      end
      break if result == 0
    end
    Primitive::Sockets.check_for_host(result, "bind(2)", host, service)
  end

  def listen(backlog) = start_listening(backlog)

  def accept = Primitive::Sockets.adopt(TCPSocket.allocate, sysaccept)

  def sysaccept = Primitive::Sockets.accept_and_wait(self)[0]

  private

  def __accept_nonblock(exception)
    Primitive::Sockets.accept_at_once(self, exception) { |fd, _| Primitive::Sockets.adopt(TCPSocket.allocate, fd) }
  end
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET)
    fd = Primitive::Sockets.open_socket(Primitive::Sockets.to_family(family), Socket::SOCK_DGRAM, 0)
    Primitive::Sockets.adopt(self, Primitive::Sockets.check(fd, "socket(2) - udp"))
  end

  def bind(host, service)
    with_address("bind(2)", host, service) { |address| Primitive::Sockets.bind(fileno, address) }
  end

  def connect(host, service)
    with_address("connect(2)", host, service) { |address| Primitive::Sockets.connect_and_wait(self, address) }
  end

  def send(*arguments)
    return super unless arguments.size == 4
    data, flags = Primitive.to_str(arguments[0]), Primitive::Sys.to_c_int(arguments[1])
    with_address("sendto(2)", *arguments.last(2)) do |address|
      Primitive::Sockets.transmit_data(self, data, flags, address)
    end
  end

  private

  def __recvfrom_nonblock(length, flags, buffer, exception)
    Primitive::Sockets.receive_from(self, length, flags, buffer, false, exception) { |sender| address_row(sender, nil) }
  end

  internal

  # Tries the host's addresses until the block succeeds with one.
  def with_address(call, host, service)
    result = nil
    family = Primitive::Sockets.family(self)
    Primitive::Sockets.resolve(host, service, family:, type: Socket::SOCK_DGRAM).each do |answer|
      break if (result = yield answer[0]) >= 0
    end
    Primitive::Sockets.check_for_host(result, call, host, service)
  end
end
