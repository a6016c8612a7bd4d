"""The primitives as a CPU's vector instructions."""

from llvmlite import ir
from numba.core import cgutils

from democho_sim.vectors.cpus import CPU, WIDTH
from democho_sim.vectors.emitters import F32, I32, I64, WORD, Emitter


class VectorEmitter(Emitter):
    def shuffle(self, a: ir.Value, b: ir.Value, order: list[int]) -> ir.Value:
        return self.builder.shuffle_vector(a, b, ir.VectorType(I32, len(order))(order))

    def join(self, parts: list[ir.Value]) -> ir.Value:
        while len(parts) > 1:
            order = list(range(2 * parts[0].type.count))
            parts = [self.shuffle(a, b, order) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        return parts[0]

    def split(self, word: ir.Value) -> list[ir.Value]:
        """The lanes of a word, or of one in memory. Loading them is quicker than taking a vector apart."""
        builder, memory = self.builder, word
        if word.type == self.integers:
            memory = cgutils.alloca_once(builder, self.integers)
            builder.store(word, memory)
        first = builder.bitcast(memory, I32.as_pointer())
        # An empty instruction that might change that memory, so that LLVM does not skip the loads.
        builder.asm(ir.FunctionType(ir.VoidType(), [first.type]), "", "r,~{memory}", [first], side_effect=True)
        return [builder.load(builder.gep(first, [I32(lane)])) for lane in range(WIDTH)]

    def addresses(self, table: ir.Value, index: ir.Value) -> list[ir.Value]:
        return [self.address(table, offset) for offset in self.split(index)]

    def address(self, table: ir.Value, offset: ir.Value) -> ir.Value:
        return self.builder.gep(table, [self.builder.zext(offset, I64)])

    def slots(self, group: ir.Value) -> ir.Value:
        return self.builder.add(self.builder.mul(group, self.spread(I32(WIDTH))), self.integers(list(range(WIDTH))))

    def transpose(self, vectors: list[ir.Value]) -> list[ir.Value]:
        """Each 4×4 block of four vectors, with shuffles that stay within 128 bits."""

        def mix(a: ir.Value, b: ir.Value, *order: int) -> ir.Value:
            return self.shuffle(a, b, [block + k for block in range(0, WIDTH, 4) for k in order])

        halves = (
            [mix(a, b, k, WIDTH + k, k + 1, WIDTH + k + 1) for a, b in (vectors[:2], vectors[2:])] for k in (0, 2)
        )
        return [mix(a, b, k, k + 1, WIDTH + k, WIDTH + k + 1) for a, b in halves for k in (0, 2)]

    def rows(self) -> ir.Value:
        return self.first_row()

    def row(self) -> ir.Value:
        return self.builder.gep(self.values[0], [self.scalar(1)])

    def words(self) -> ir.Value:
        return self.builder.bitcast(self.values[0], self.integers.as_pointer())

    def held(self) -> ir.Value:
        return self.builder.bitcast(self.row(), self.integers.as_pointer())

    def in_memory(self) -> ir.Value:
        return self.values[0]

    def spread(self, scalar: ir.Value) -> ir.Value:
        first = self.builder.insert_element(ir.VectorType(scalar.type, WIDTH)(None), scalar, I32(0))
        return self.shuffle(first, first, [0] * WIDTH)

    def maths(self, name: str, *values: ir.Value) -> ir.Value:
        if name in CPU.instructions:
            return CPU.instructions[name](self, *values)
        return self.call(f"llvm.{name}.v{WIDTH}{'i32' if values[0].type == self.integers else 'f32'}", *values)

    def store(self) -> None:
        """The fence stops LLVM from making a masked store of a `where`, which takes some CPUs many times as long."""
        value = self.builder.bitcast(self.lanes(2, self.kinds[0].lanes), self.reals)
        row = self.builder.bitcast(self.row(), self.reals.as_pointer())
        self.builder.store(self.maths("arithmetic.fence", value), row, align=4)

    def lowest(self) -> ir.Value:
        x, apart = self.values[0], WIDTH
        while apart := apart // 2:
            x = self.maths("min", x, self.shuffle(x, x, [lane ^ apart for lane in range(WIDTH)]))
        return self.builder.extract_element(x, I32(0))

    def lanes_of(self) -> ir.Value:
        return self.builder.zext(self.builder.bitcast(self.values[0], ir.IntType(WIDTH)), I64)

    def anywhere(self) -> ir.Value:
        return cgutils.is_not_null(self.builder, self.lanes_of())

    def slot(self) -> ir.Value:
        return self.slots(self.lanes(0, WORD))

    def gather(self) -> ir.Value:
        return self.records(self.split(self.values[1]))

    def gather_listed(self) -> ir.Value:
        return self.records(list(map(self.builder.load, self.addresses(self.array(1).data, self.values[2]))))

    def records(self, numbers: list[ir.Value]) -> ir.Value:
        """Whole records, loaded and transposed: quicker than the CPU's own gathers, and any CPU can do it."""
        table = self.builder.bitcast(self.array().data, ir.VectorType(F32, 4).as_pointer())
        records = [self.builder.load(self.address(table, number), align=4) for number in numbers]
        fields = self.transpose([self.join(records[k::4]) for k in range(4)])
        return self.context.make_tuple(self.builder, self.result, fields)

    def look_up(self) -> ir.Value:
        found = ir.VectorType(self.context.get_data_type(self.kinds[0].dtype), WIDTH)(None)
        for lane, address in enumerate(self.addresses(self.array().data, self.values[1])):
            found = self.builder.insert_element(found, self.builder.load(address), I32(lane))
        return self.builder.zext(found, self.integers)

    def scatter(self) -> None:
        a, b, c, d = cgutils.unpack_tuple(self.builder, self.values[2])
        order = [k * WIDTH + lane for lane in range(WIDTH) for k in range(4)]
        records = self.shuffle(self.join([a, b]), self.join([c, d]), order)
        table = self.builder.bitcast(self.array().data, records.type.as_pointer())
        self.builder.store(records, self.builder.gep(table, [self.scalar(1)]), align=4)

    def put(self) -> None:
        addresses = self.addresses(self.builder.bitcast(self.values[0], I32.as_pointer()), self.slots(self.values[1]))
        for value, address in zip(self.split(self.values[2]), addresses, strict=True):
            self.builder.store(value, address)
