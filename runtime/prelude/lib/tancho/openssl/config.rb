module OpenSSL
  class ConfigError < OpenSSLError
  end

  class Config
    include Enumerable

    DEFAULT_CONFIG_FILE = (ENV["OPENSSL_CONF"] || "/usr/local/ssl/openssl.cnf").freeze

    def self.parse(text) = allocate.read_from(Lib.call(:BIO_reading, Lib.to_input(text)))

    def self.parse_config(text) = parse(text).then { |config| config.sections.to_h { |name| [name, config[name]] } }

    def self.load(...) = new(...)

    def initialize(path = nil)
      read_from(path && Lib.call(:BIO_new_file, path, "rb"))
    end

    # Nothing changes a configuration, so copies share it.
    def initialize_copy(_) = freeze

    def get_value(section, key)
      section = Primitive.to_str(section)
      Lib.try(:NCONF_get_string, self, section.empty? ? nil : section, key)
    end

    def [](section) = settings(section).to_h

    def sections = @__sections.map { |name| name.dup }

    def each
      return to_enum(:each) unless block_given?
      sections.each { |section| settings(section).each { |name, value| yield [section, name, value] } }
      self
    end

    def to_s
      lines = sections.map { |section| ["[ #{section} ]", settings(section).map { |pair| pair.join("=") }, ""] }
      lines.flatten.map { |line| "#{line}\n" }.join.b
    end

    def inspect = "#<#{Primitive.class_of(self)} sections=#{sections.inspect}>"

    internal

    def read_from(source)
      @__handle, @__sections = Lib.call(:NCONF_new), [].freeze
      return freeze unless source
      is_good, line = Lib.call(:NCONF_load_bio, self, source)
      Lib.fail(ConfigError, line > 0 ? "error in line #{line}" : "wrong config format") unless is_good
      @__sections = Lib.call(:NCONF_get_section_names, self).each { |name| name.freeze }.freeze
      freeze
    end

    def settings(section) = Lib.try(:NCONF_get_section, self, section) || []
  end
end
