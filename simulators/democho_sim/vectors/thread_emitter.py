"""The primitives as the instructions of a GPU's thread, which has one lane."""

from llvmlite import ir
from numba.core import cgutils

from democho_sim.layout import SIGNALS
from democho_sim.vectors.emitters import F32, I32, I64, WORD, Emitter, Rows

RECORD = ir.VectorType(F32, 4)


def two_places(element: ir.Type) -> ir.Type:
    """Rows are two pointers: to where `rows[k]` is, and to where `in_memory(rows)[k]` is."""
    return ir.ArrayType(element.as_pointer(), 2)


class ThreadEmitter(Emitter):
    def places(self) -> list[ir.Value]:
        return cgutils.unpack_tuple(self.builder, self.values[0])

    def rows(self) -> ir.Value:
        return cgutils.pack_array(self.builder, [self.first_row()] * 2)

    def row(self) -> ir.Value:
        return self.builder.gep(self.places()[0], [self.scalar(1)])

    def words(self) -> ir.Value:
        return cgutils.pack_array(self.builder, [self.builder.bitcast(at, I32.as_pointer()) for at in self.places()])

    def held(self) -> ir.Value:
        return cgutils.pack_array(self.builder, [self.builder.bitcast(self.row(), I32.as_pointer())] * 2)

    def in_memory(self) -> ir.Value:
        return cgutils.pack_array(self.builder, [self.places()[1]] * 2)

    def in_registers(self) -> ir.Value:
        """The compiler makes registers of an array whose every index it knows."""
        memory, registers = self.places()[1], cgutils.alloca_once(self.builder, F32, SIGNALS)
        self.copy(memory, registers)
        return cgutils.pack_array(self.builder, [registers, memory])

    def write_back(self) -> None:
        self.copy(*self.places())

    def copy(self, source: ir.Value, target: ir.Value) -> None:
        for row in map(I32, range(SIGNALS)):
            self.builder.store(self.builder.load(self.builder.gep(source, [row])), self.builder.gep(target, [row]))

    def spread(self, scalar: ir.Value) -> ir.Value:
        return scalar

    def maths(self, name: str, *values: ir.Value) -> ir.Value:
        if name == "rcp":
            return self.call("__nv_fast_fdividef", F32(1), *values)
        other_names = {"ctpop": "popc", "min": "fminf", "max": "fmaxf"}
        return self.call(f"__nv_{other_names.get(name, f'{name}f')}", *values)

    def anywhere(self) -> ir.Value:
        return self.values[0]

    def slot(self) -> ir.Value:
        return self.lanes(0, WORD)

    def index(self) -> ir.Value:
        index = self.values[1]
        if isinstance(self.kinds[1], Rows):
            index = self.builder.load(self.builder.extract_value(index, 0))
        return self.builder.zext(index, I64)

    def record(self, index: ir.Value) -> ir.Value:
        """A table on a GPU starts on 16 bytes, so a record moves in one instruction."""
        return self.builder.gep(self.builder.bitcast(self.array().data, RECORD.as_pointer()), [index])

    def gather(self) -> ir.Value:
        record = self.builder.load(self.record(self.index()), align=16)
        fields = [self.builder.extract_element(record, I32(k)) for k in range(4)]
        return self.context.make_tuple(self.builder, self.result, fields)

    def look_up(self) -> ir.Value:
        return self.builder.zext(self.builder.load(self.builder.gep(self.array().data, [self.index()])), I32)

    def scatter(self) -> None:
        record = RECORD(None)
        for k, field in enumerate(cgutils.unpack_tuple(self.builder, self.values[2])):
            record = self.builder.insert_element(record, field, I32(k))
        self.builder.store(record, self.record(self.scalar(1)), align=16)
