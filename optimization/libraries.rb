# Ordinary work with the standard library, which stands in for applications while the profile is recorded.
# With no argument it lists the jobs.
SECONDS = 3

def sources(pattern) = Dir.glob(pattern, base: RbConfig::CONFIG["rubylibdir"]).map { "#{RbConfig::CONFIG["rubylibdir"]}/#{it}" }

def records
  Array.new(200) do |id|
    { "id" => id, "name" => "Zoë <#{id}> & co", "price" => id * 1.25, "tags" => %w[new sale old].first(id % 4), "note" => nil }
  end
end

JOBS = {
  "rdoc" => lambda do
    require "rdoc"
    text = File.read("#{__dir__}/../docs/usage.md")
    RDoc::Markdown.parse(text[0, 4000]).accept(RDoc::Markup::ToHtml.new(RDoc::Options.new))
    RDoc::Markup::ToRdoc.new.convert(File.foreach(sources("optparse.rb").first).grep(/^#/).join.gsub(/^# ?/, ""))
  end,
  "rexml" => lambda do
    require "rexml/document"
    document = REXML::Document.new("<all>#{records.map { %(<item id="#{it["id"]}"><b>#{it["price"]}</b></item>) }.join}</all>")
    REXML::XPath.match(document, "//item[b > 100]").map(&:to_s)
  end,
  "formats" => lambda do
    %w[csv json pp yaml].each { require it }
    all = Marshal.load(Marshal.dump(YAML.safe_load(records.to_yaml)))
    5.times { JSON.parse(JSON.generate(all), symbolize_names: true) }
    CSV.parse(CSV.generate { |table| all.each { table << it.values } }, headers: true, converters: :numeric).map(&:to_h).pretty_inspect
  end,
  "pages" => lambda do
    %w[bigdecimal/util delegate digest erb logger ostruct securerandom stringio time uri].each { require it }
    log, page = Logger.new(StringIO.new), ERB.new("<% rows.each do %><li><%= ERB::Util.h(it.name) %> <%= it.price %><% end %>")
    rows = records.map { SimpleDelegator.new(OpenStruct.new(it)) }
    rows.group_by { it.tags.last }.each_value { page.result_with_hash(rows: it.sort_by { [-it.price, it.name] }) }
    rows.each do |row|
      link = URI.join("http://localhost/shop/", "items?#{URI.encode_www_form(row.to_h.compact)}")
      time = Time.parse("2024-02-29 12:30:00 UTC") + row.id
      log.info { format("%-40s %s %s %s", link, time.iso8601, time.to_date >> 1, row.price.to_d * 3) }
      Digest::SHA256.hexdigest(SecureRandom.uuid)
    end
  end,
  "syntax" => lambda do
    require "prism"
    walk = ->(node) { node.compact_child_nodes.flat_map(&walk) << node }
    sources("net/*.rb").each { walk.(Prism.parse_file(it).value).group_by(&:type).transform_values { it.map(&:slice).tally } }
  end,
  "gems" => lambda do
    require "rubygems"
    Gem::Specification.map { eval(it.to_ruby) }.sort_by(&:version).each { Gem::Requirement.new("~> 1.0", "< 3") =~ it.version }
  end,
  "tests" => lambda do
    %w[minitest minitest/spec optparse stringio].each { require it }
    Minitest.seed = 1
    suite = describe("options") do
      let(:parser) { OptionParser.new { |parser| parser.on("-n", "--count=N", Integer) } }
      20.times do |count|
        it("reads #{count}") { _({}.tap { parser.parse(["-n", count.to_s], into: it) }).must_equal({ count: }) }
        it("refuses #{count}") { _ { parser.parse("--count=x") }.must_raise(OptionParser::InvalidArgument) }
      end
    end
    suite.runnable_methods.each { suite.new(it).run.then { raise it.failure unless it.passed? } }
  end,
  "http" => lambda do
    require "net/http"
    TCPServer.open("127.0.0.1", 0) do |server|
      answering = Thread.new(server) do |listener|
        client = listener.accept
        client.write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\nSet-Cookie: a=b\r\n\r\nok") while client.gets("\r\n\r\n")
        client.close
      end
      Net::HTTP.start("127.0.0.1", server.addr[1], nil) { |http| 200.times { http.get("/#{it}", "Accept" => "text/html") } }
      answering.join
    end
  end
}.freeze

deadline = Time.now + SECONDS
if ARGV.empty?
  puts JOBS.keys
else
  JOBS.fetch(ARGV.first).call until Time.now > deadline
end
