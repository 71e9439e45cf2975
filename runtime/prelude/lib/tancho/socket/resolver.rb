# Looking up hosts and services. An answer is [address, family, socket type, protocol, canonical name].

module Primitive::Sockets
  USUAL_PROTOCOLS = [
    [Socket::SOCK_STREAM, Socket::IPPROTO_TCP], [Socket::SOCK_DGRAM, Socket::IPPROTO_UDP], [Socket::SOCK_RAW, 0],
  ].freeze

  def self.refuse(call, code)
    error = Socket::ResolutionError.new("#{call}: #{refusal_message(code)}")
    error.instance_variable_set(:@error_code, code)
    raise error
  end

  def self.c_text(argument, limit, what)
    text = Primitive.to_str(argument)
    raise ArgumentError, "string contains null byte" if text.b.include?("\0")
    raise ArgumentError, "#{what} too long (#{text.bytesize})" if text.bytesize >= limit
    text
  end

  def self.host_text(host)
    return if host.nil?
    return [host].pack("N").bytes.join(".") if Integer === host
    case (host = c_text(host, Socket::NI_MAXHOST, "hostname"))
    when "", "<any>" then "0.0.0.0"
    when "<broadcast>" then "255.255.255.255"
    else host
    end
  end

  def self.service_text(service)
    Integer === service ? service.to_s : (c_text(service, Socket::NI_MAXSERV, "service name") unless service.nil?)
  end

  def self.digits?(text) = !text.empty? && text.b.count("^0-9") == 0

  def self.literal_answers(host, service, family, type, protocol)
    return [] unless host && (service.nil? || service.bytesize <= 5 && digits?(service))
    address = literal_address(host, service.to_i)
    return [] unless address && (family == Socket::AF_UNSPEC || family == family_of(address))
    USUAL_PROTOCOLS.filter_map do |usual_type, usual|
      next unless (type == 0 || type == usual_type) && (protocol == 0 || usual == 0 || protocol == usual)
      [address, family_of(address), usual_type, protocol == 0 ? usual : protocol, nil]
    end
  end

  def self.resolve(host, service, family: 0, type: 0, protocol: 0, flags: 0, timeout: nil)
    name, port = host_text(host), service_text(service)
    flags |= Socket::AI_NUMERICSERV if Integer === service
    answers = literal_answers(name, port, family, type, protocol)
    return answers unless answers.empty?
    scheduler = Primitive::Fibers.scheduler_with(:address_resolve) if name && flags & Socket::AI_NUMERICHOST == 0
    answers = if scheduler
      scheduler_answers(scheduler, host, port, [family, type, protocol, flags | Socket::AI_NUMERICHOST])
    else
      getaddrinfo(name, port, [family, type, protocol, flags], timeout)
    end
    return answers if Array === answers
    time_out(host, service) unless answers
    raise SocketError, "newline at the end of hostname" if name&.end_with?("\n")
    refuse("getaddrinfo", answers)
  end

  def self.scheduler_answers(scheduler, host, port, hints)
    answers = Primitive.to_ary(dispatch(scheduler).address_resolve(host) || []).flat_map do |ip|
      literal = literal_answers(ip = host_text(ip), port, *hints.first(3))
      found = literal.empty? ? getaddrinfo(ip, port, hints, nil) : literal
      Array === found ? found : []
    end
    answers.empty? ? Socket::EAI_NONAME : answers
  end

  def self.time_out(host, service) = raise(IO::TimeoutError, "user specified timeout for #{host}:#{service}")

  # With a numeric service the resolver needs some socket type, and any will do.
  def self.resolve_any_type(host, service, type: 0, **hints)
    type = Socket::SOCK_DGRAM if type == 0 && (port = service_text(service)) && digits?(port)
    resolve(host, service, type:, **hints)
  end

  def self.hints(family, type, protocol, flags)
    {
      family: family.nil? ? 0 : to_family(family), type: type.nil? ? 0 : to_socket_type(type),
      protocol: Primitive::Sys.to_c_int(protocol || 0), flags: Primitive::Sys.to_c_int(flags || 0),
    }
  end

  def self.names_of(address, flags)
    names = getnameinfo(address, flags)
    Array === names ? names : refuse("getnameinfo", names)
  end

  def self.bare_ip(address) = family_of(address) == Socket::AF_INET ? address.byteslice(4, 4) : address.byteslice(8, 16)

  # What `gethostbyname` gives. The block presents each address.
  def self.host_entry(host)
    answers = resolve(host, nil, type: Socket::SOCK_STREAM, flags: Socket::AI_CANONNAME)
    address, family, _, _, name = answers[0]
    known, *aliases = host_names(bare_ip(address), family) if name
    [name || host_text(host).b, name && known == name ? aliases : [], family, *answers.map { |answer| yield answer[0] }]
  end
end
