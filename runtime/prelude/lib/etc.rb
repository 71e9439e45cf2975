module Etc
  VERSION = "1.4.6"

  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  Primitive::Processes.configuration_names.each { |name, number| const_set(name, number) }

  internal

  # One of the system's two lists of accounts, with the place that a scan has reached.
  class Database
    def initialize(record_class, title, &loader)
      @record_class, @title, @loader = record_class, title, loader
    end

    def record(fields) = fields && @record_class.new(*label(fields))

    def find(key)
      fields = @title == "group" ? Primitive::Accounts.of_group(key) : Primitive::Accounts.of_user(key)
      record(fields) || raise(ArgumentError, "can't find #{@title == "group" ? "group" : "user"} for #{key}")
    end

    def rewind = @unread = nil

    def read = record((@unread ||= @loader.call).shift)

    def each
      raise "parallel #{@title} iteration" if @is_iterating
      begin
        @is_iterating = true
        @loader.call.each { |fields| yield record(fields) }
        nil
      ensure
        @is_iterating = false
        rewind
      end
    end

    private

    def label(field)
      return field.map { |part| label(part) } if Array === field
      String === field ? Primitive::Files.name_of(field, Encoding.find("locale")) : field
    end
  end

  USERS = Database.new(Passwd, "passwd") { Primitive::Accounts.users }
  GROUPS = Database.new(Group, "group") { Primitive::Accounts.groups }

  public

  { Passwd => USERS, Group => GROUPS }.each do |record_class, database|
    record_class.extend(Enumerable)
    record_class.define_singleton_method(:each) { |&block| block ? database.each(&block) || self : to_enum(:each) }
  end

  module_function

  def getpwuid(id = Process.uid) = USERS.find(Primitive.to_long(id))
  def getpwnam(name) = USERS.find(Primitive.to_str(name))
  def getgrgid(id = Process.gid) = GROUPS.find(Primitive.to_long(id))
  def getgrnam(name) = GROUPS.find(Primitive.to_str(name))

  def passwd(&block) = block ? USERS.each(&block) : USERS.read
  def getpwent = USERS.read
  def setpwent = USERS.rewind
  def endpwent = USERS.rewind

  def group(&block) = block ? GROUPS.each(&block) : GROUPS.read
  def getgrent = GROUPS.read
  def setgrent = GROUPS.rewind
  def endgrent = GROUPS.rewind

  def getlogin = Primitive::Sys.getlogin&.force_encoding("locale") || ENV["USER"]&.dup
  def nprocessors = Primitive::Processes.processor_count
  def systmpdir = +"/tmp"
  def uname = %i[sysname nodename release version machine].zip(Primitive::Sys.uname).to_h
  def sysconf(name) = Primitive::Errnos.check(Primitive::Sys.sysconf(name), "sysconf")[0]
  def confstr(name) = Primitive::Errnos.check(Primitive::Sys.confstr(name), "confstr")[0]

  def sysconfdir
    require "rbconfig"
    (RbConfig::CONFIG["sysconfdir"] || "/etc").dup
  end
end

class IO
  def pathconf(name) = Primitive::Errnos.check(Primitive::Sys.fpathconf(fileno, name), "fpathconf")[0]
end
