# The method is entered in its loop, with so many live locals that they have homes in the frame. Some have been Bignums.
names = Array.new(70) { "part#{it}" }
fill = names.each_with_index.map { |name, index| "#{name} = (seed ^ #{index}) + seed; $odd += #{name} & 1" }.join("\n")
eval <<~RUBY
  def total(seed)
    #{fill}
    count = #{2**62 - 4}
    count += 1 while count < #{2**62 + 1}
    $sums << #{names.join(" + ")}
    #{fill}
    nil.absent
    #{names.join(" + ")}
  end
RUBY

$odd, $sums = 0, []
seeds = [256, -2**62 - 1, 10, 2**53 + 1, *1..900]
p seeds.map { total(it) rescue $!.class }.uniq, $sums.sum, $odd
