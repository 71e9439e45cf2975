# A zone is the system's (nil), UTC, a fixed offset, or an object that converts times itself.
module Primitive
  def self.time_set_utc(time) = time_set_zone(time, :utc, 0, nil, false)
  def self.time_set_offset(time, offset) = offset == :utc ? time_set_utc(time) : time_set_zone(time, :fixed, offset, nil, false)

  def self.time_move_to(time, zone)
    return time_set_local(time) if zone.nil?
    zone = time_resolve_zone(time, zone, :utc_to_local)
    return time_set_offset(time, zone) if Numeric === zone || zone == :utc
    moment = time_for_zone_object(time.to_i)
    time_set_zone_object(time, zone, time_seconds_from_zone_object(zone.utc_to_local(moment)) - time.to_i)
  end

  def self.time_initialize_at_wall(time, wall, zone)
    return time_set_local(time_initialize(time, time_from_local_wall(wall, zone == :dst))) if zone.nil? || zone == :dst || zone == :std
    zone = time_resolve_zone(time, zone, :local_to_utc)
    if Numeric === zone || zone == :utc
      return time_set_offset(time_initialize(time, zone == :utc ? wall : whole_if_possible(wall - zone * 1_000_000_000)), zone)
    end
    seconds = wall.div(1_000_000_000)
    answer = zone.local_to_utc(time_for_zone_object(seconds))
    offset = seconds - (Time === answer ? answer.to_i : time_seconds_from_zone_object(answer))
    time_set_zone_object(time_initialize(time, wall - offset * 1_000_000_000), zone, offset)
  end

  # A wall time that occurs twice goes by `prefers_dst`, and one in a gap by the offset before it.
  def self.time_from_local_wall(wall, prefers_dst)
    seconds = wall.div(1_000_000_000)
    before, after = time_system_rule(seconds - 86_400), time_system_rule(seconds + 86_400)
    offset = before[0]
    if offset != after[0]
      fitting = [before, after].select { |candidate, _| time_system_rule(seconds - candidate)[0] == candidate }
      offset = (prefers_dst ? fitting.first : fitting.last)[0] unless fitting.empty?
    end
    wall - offset * 1_000_000_000
  end

  # Gives `:utc`, an offset, or an object that has the `conversion` method.
  def self.time_resolve_zone(time, zone, conversion)
    return zone if !(Integer === zone) && !(String === zone) && responds_to?(zone, conversion)
    name = try_to_str(zone)
    return time_check_offset(time_exact(zone)) unless name
    found = time_offset_from_name(name) || time_find_zone(class_of(time), name)
    found || raise(ArgumentError, %("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: #{name.encoding.ascii_compatible? ? name : name.inspect}))
  end

  def self.time_find_zone(kind, name) = responds_to?(kind, :find_timezone) ? kind.find_timezone(name) : nil
  def self.time_check_offset(offset) = offset.abs < 86_400 ? offset : raise(ArgumentError, "utc_offset out of range")

  def self.time_offset_from_name(name)
    return unless name.ascii_only?
    return :utc if name == "Z" || name == "-00:00" || name.upcase == "UTC"
    if name.size == 1
      hours = "YXWVUTSRQPONZABCDEFGHIKLM".index(name)
      return hours && (hours - 12) * 3600
    end
    return unless name.match?(/\A[-+]\d\d(?:(?::[0-5]\d){0,2}|(?:[0-5]\d){1,2})\z/)
    digits = name.delete(":").ljust(7, "0")
    seconds = digits[1, 2].to_i * 3600 + digits[3, 2].to_i * 60 + digits[5, 2].to_i
    return time_check_offset(seconds) if name.start_with?("+")
    seconds == 0 ? :utc : time_check_offset(-seconds)
  end

  def self.time_for_zone_object(seconds) = time_set_utc(time_new(Time, seconds * 1_000_000_000))

  # The wall time in what a zone object gave, in seconds.
  def self.time_seconds_from_zone_object(answer)
    return answer.to_i + answer.utc_offset if Time === answer
    return answer if Integer === answer
    return time_exact(answer.to_i) unless responds_to?(answer, :year)
    time_wall(answer.year, answer.mon, answer.mday, answer.hour, answer.min, answer.sec).div(1_000_000_000)
  end

  def self.time_set_zone_object(time, zone, offset)
    is_dst = responds_to?(zone, :dst?) && zone.dst?(time_for_zone_object(time.to_i))
    time_set_zone(time, :object, time_check_offset(offset), zone, is_dst)
  end

  def self.time_zone_abbreviation(time)
    zone = time.zone
    return zone unless time_kind(time) == :object
    moment = time_for_zone_object(time.to_i)
    if responds_to?(zone, :abbr) then zone.abbr(moment)
    elsif responds_to?(zone, :strftime) then zone.strftime("%Z", moment)
    elsif responds_to?(zone, :name) then zone.name
    end
  end
end
