class Time
  def self.now(**options)
    zone = options.empty? ? nil : Primitive::Times.zone_option(options)
    Primitive::Times.move_to(Primitive::Times.new(self, Primitive::Times.now), zone)
  end

  def self.at(seconds, fraction = (is_whole = true; 0), unit = :microsecond, **options)
    zone = options.empty? ? nil : Primitive::Times.zone_option(options)
    if Time === seconds && is_whole
      return Primitive::Times.beside(seconds, Primitive::Times.nanoseconds(seconds), self) if zone.nil?
      seconds = seconds.to_r
    end
    scale = case unit
    when :millisecond then 1_000_000
    when :microsecond, :usec then 1000
    when :nanosecond, :nsec then 1
    else raise ArgumentError, "unexpected unit: #{unit}"
    end
    nanoseconds = Primitive::Times.exact(seconds) * 1_000_000_000 + Primitive::Times.exact(fraction) * scale
    Primitive::Times.move_to(Primitive::Times.new(self, Primitive::Complexes.whole_if_possible(nanoseconds)), zone)
  end

  def self.local(*args)
    wall, prefers_dst = Primitive::Times.wall_from_list(args), args.size == 10 && args[8]
    time = Primitive::Times.new(self, Primitive::Times.from_local_wall(wall, prefers_dst))
    Primitive::Times.add_leap_seconds(Primitive::Times.set_local(time), Primitive::Times.second_in(args))
  end
  alias mktime local

  def initialize(
    year = (is_now = true; nil), month = (is_alone = true; nil), day = nil, hour = nil, min = nil, sec = nil,
    zone = nil, precision: 9, **options
  )
    unless options.empty? || (given = Primitive::Times.zone_option(options)).nil?
      raise ArgumentError, "timezone argument given as positional and keyword arguments" unless zone.nil?
      zone = given
    end
    return Primitive::Times.move_to(Primitive::Times.set_up(self, Primitive::Times.now), zone) if is_now
    if is_alone && String === year
      year, month, day, hour, min, sec, fraction, written_zone = Primitive::Times.read(year, precision)
      zone = written_zone || zone
    end
    wall = Primitive::Times.wall(year, month, day, hour, min, sec)
    wall = Primitive::Complexes.whole_if_possible(wall + fraction) if fraction
    Primitive::Times.initialize_at_wall(self, wall, zone)
    Primitive::Times.add_leap_seconds(self, sec)
  end
end

# A wall time counts nanoseconds from the epoch as if the zone were UTC.
module Primitive::Times
  def self.utc(kind, args) = add_leap_seconds(set_utc(new(kind, wall_from_list(args))), second_in(args))
  def self.second_in(args) = args[args.size == 10 ? 0 : 5]

  def self.zone_option(options)
    return options[:in] if options.size == (options.key?(:in) ? 1 : 0)
    unknown = options.keys - [:in]
    raise ArgumentError, "unknown keyword#{"s" if unknown.size > 1}: #{unknown.map(&:inspect).join(", ")}"
  end

  def self.wall_from_list(args)
    return wall(*args.first(6).reverse) if args.size == 10
    if args.empty? || args.size > 8
      raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 1..8)"
    end
    year, month, day, hour, min, sec, microseconds = args
    return wall(year, month, day, hour, min, sec) if args.size != 7 || microseconds.nil?
    microseconds = exact_field(microseconds)
    wall = wall(year, month, day, hour, min, sec && exact_field(sec).floor)
    raise ArgumentError, "subsecx out of range" unless microseconds >= 0 && microseconds < 1_000_000
    Primitive::Complexes.whole_if_possible(wall + microseconds * 1000)
  end

  def self.wall(year, month, day, hour, min, sec)
    year = String === year ? Integer(year, 10) : Primitive.to_int(year)
    month = field(month_number(month), 1, 15)
    day, hour, min = field(day, 1, 31), field(hour, 0, 31), field(min, 0, 63)
    sec = sec.nil? ? 0 : exact_field(sec)
    whole = field(sec.floor, 0, 63)
    wrong = if month < 1 || month > 12 then "mon"
    elsif day < 1 then "mday"
    elsif hour > 24 then "hour"
    elsif min > (hour == 24 ? 0 : 59) then "min"
    elsif whole >= (hour == 24 ? 1 : 61) then "sec"
    end
    raise ArgumentError, "#{wrong} out of range" if wrong
    minutes = (gregorian_days(year, month, day) * 24 + hour) * 60 + min
    Primitive::Complexes.whole_if_possible(sec * 1_000_000_000) + minutes * 60_000_000_000
  end

  # Days since the epoch. Years are counted from March, which puts the leap day last.
  def self.gregorian_days(year, month, day)
    year -= 1 if month < 3
    365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day - 719_469
  end

  def self.exact_field(value) = String === value ? Integer(value, 10) : exact(value)

  def self.field(value, default, highest)
    return default if value.nil?
    value = String === value ? Integer(value, 10) : Primitive.to_long(value)
    value >= 0 && value <= highest ? value : raise(ArgumentError, "argument out of range")
  end

  def self.month_number(month)
    name = Primitive.try_to_str(month) unless month.nil? || Integer === month
    name ? %w[jan feb mar apr may jun jul aug sep oct nov dec].index(name.downcase)&.succ || name : month
  end
end
