"""The translator, on PTX written for the purpose. Whole kernels are tested against the reference instead."""
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "translator"))
from ptx import Instruction, Label, Untranslatable, parse_module, ptx_in  # noqa: E402
from translate import translate  # noqa: E402


def module(body, target="sm_75"):
    return (f".version 9.0\n.target {target}\n.entry kernel(\n.param .u32 kernel_param_0\n)\n.maxntid 128, 1, 1\n"
            f"{{\n.reg .pred %p<2>;\n.reg .f32 %f<3>;\n.reg .b32 %r<3>;\n.reg .b64 %rd<2>;\n{body}\nret;\n}}\n")


class Translator(unittest.TestCase):
    def test_reads_guards_labels_and_vectors_and_skips_comments(self):
        [kernel] = parse_module(module("// a; b\n.loc 1 2 3\n@!%p1 ld.global.v2.f32 {%f1, %f2}, [%rd1+-8];\n$L1:"))
        self.assertEqual(kernel.body, [Instruction("ld.global.v2.f32", ("{%f1, %f2}", "[%rd1+-8]"), "!%p1"),
                                       Label("$L1"), Instruction("ret", ())])
        self.assertEqual(kernel.register_types["%f2"], "f32")

    def test_takes_the_last_architecture_of_an_object(self):
        both = b"\0".join([b"\x7fELF", module("").encode(), module("", "sm_90").encode(), b"\xff"])
        self.assertEqual(ptx_in(both), module("", "sm_90"))

    def test_an_object_without_ptx_is_refused_with_the_remedy(self):
        with self.assertRaisesRegex(Untranslatable, "--no-compress"):
            ptx_in(b"\x7fELF\0")

    def test_an_unknown_instruction_is_an_error_that_names_it(self):
        for line in ["bar.sync 0", "shfl.sync.down.b32 %r1, %r2, 1, 31, -1", "add.sat.f32 %f1, %f1, %f2",
                     "add.f64 %rd1, %rd1, %rd1", "ld.shared.f32 %f1, [%rd1]", "cvt.rz.f32.s32 %f1, %r1",
                     "atom.global.max.s32 %r1, [%rd1], %r2", "mov.u32 %r1, %laneid", "setp.lo.u32 %p1, %r1, %r2"]:
            with self.subTest(line), self.assertRaises(Untranslatable) as refusal:
                translate(module(line + ";"))
            self.assertIn(f"`{line}` of kernel", str(refusal.exception))

    def test_counts_instructions_up_to_each_jump_but_not_moves(self):
        cpp = translate(module("mov.u32 %r1, 1;\nadd.s32 %r1, %r1, 1;\n@%p1 bra $L1;\nneg.s32 %r1, %r1;\n$L1:"))
        counts = [line.strip() for line in cpp.splitlines() if "executed +=" in line]
        self.assertEqual(counts, ["executed += 2;", "executed += 1;", "executed += 1;"])


if __name__ == "__main__":
    unittest.main()
