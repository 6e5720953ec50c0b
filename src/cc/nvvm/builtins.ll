; What NVVM IR may call and LLVM lacks. heddle.nvvm.NAME stands in for the intrinsic llvm.nvvm.NAME. Each mode is a
; constant where it is called, so each switch folds away.

define {i32, i1} @heddle.nvvm.shfl.sync.i32(i32 %mask, i32 %mode, i32 %a, i32 %b, i32 %c) alwaysinline {
  switch i32 %mode, label %idx [i32 1, label %up  i32 2, label %down  i32 3, label %bfly]
idx:
  %1 = call {i32, i1} @llvm.nvvm.shfl.sync.idx.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret {i32, i1} %1
up:
  %2 = call {i32, i1} @llvm.nvvm.shfl.sync.up.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret {i32, i1} %2
down:
  %3 = call {i32, i1} @llvm.nvvm.shfl.sync.down.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret {i32, i1} %3
bfly:
  %4 = call {i32, i1} @llvm.nvvm.shfl.sync.bfly.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret {i32, i1} %4
}

define {i32, i1} @heddle.nvvm.vote.sync(i32 %mask, i32 %mode, i1 %predicate) alwaysinline {
  switch i32 %mode, label %ballot [i32 0, label %all  i32 1, label %any  i32 2, label %equal]
all:
  %1 = call i1 @llvm.nvvm.vote.all.sync(i32 %mask, i1 %predicate)
  br label %voted
any:
  %2 = call i1 @llvm.nvvm.vote.any.sync(i32 %mask, i1 %predicate)
  br label %voted
equal:
  %3 = call i1 @llvm.nvvm.vote.uni.sync(i32 %mask, i1 %predicate)
  br label %voted
voted:
  %4 = phi i1 [%1, %all], [%2, %any], [%3, %equal]
  %5 = insertvalue {i32, i1} zeroinitializer, i1 %4, 1
  ret {i32, i1} %5
ballot:
  %6 = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %predicate)
  %7 = insertvalue {i32, i1} zeroinitializer, i32 %6, 0
  ret {i32, i1} %7
}

define {i32, i1} @heddle.nvvm.match.all.sync.i32(i32 %mask, i32 %value) alwaysinline {
  %1 = call {i32, i1} @llvm.nvvm.match.all.sync.i32p(i32 %mask, i32 %value)
  ret {i32, i1} %1
}

define {i32, i1} @heddle.nvvm.match.all.sync.i64(i32 %mask, i64 %value) alwaysinline {
  %1 = call {i32, i1} @llvm.nvvm.match.all.sync.i64p(i32 %mask, i64 %value)
  ret {i32, i1} %1
}

; A cluster gets the device's fence, which is stronger.
define void @heddle.nvvm.membar(i32 %level) alwaysinline {
  switch i32 %level, label %device [i32 1, label %block  i32 2, label %system]
device:
  call void @llvm.nvvm.membar.gl()
  ret void
block:
  call void @llvm.nvvm.membar.cta()
  ret void
system:
  call void @llvm.nvvm.membar.sys()
  ret void
}

; The grid's barrier, which NVIDIA has in libcudadevrt.a. It keeps to the protocol of heddle/groups/group.h, so a kernel
; may use both. The handle is the address that the driver passes to a cooperative launch.
define i64 @cudaCGGetIntrinsicHandle(i32 %scope) alwaysinline {
  %1 = call i64 asm "{ .reg .b32 low, high; mov.u32 low, %envreg2; mov.u32 high, %envreg1; mov.b64 $0, {low, high}; }", "=l"()
  ret i64 %1
}

define i32 @cudaCGSynchronize(i64 %handle, i32 %flags) alwaysinline {
  %is_plain = icmp eq i64 %handle, 0
  br i1 %is_plain, label %trap, label %start
trap:
  call void @llvm.trap()
  unreachable
start:
  call void asm sideeffect "barrier.sync 0;", "~{memory}"()
  %tx = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %ty = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %tz = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %leads = call i1 @heddle.is_origin(i32 %tx, i32 %ty, i32 %tz)
  br i1 %leads, label %arrive, label %done
arrive:
  %bx = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %by = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %bz = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %is_first = call i1 @heddle.is_origin(i32 %bx, i32 %by, i32 %bz)
  %nx = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %ny = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %nz = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %plane = mul i32 %nx, %ny
  %blocks = mul i32 %plane, %nz
  %rest = sub i32 u0x80000001, %blocks
  %step = select i1 %is_first, i32 %rest, i32 1
  %old = call i32 asm sideeffect "atom.add.release.gpu.u32 $0, [$1+4], $2;", "=r,l,r,~{memory}"(i64 %handle, i32 %step)
  br label %wait
wait:
  %now = call i32 asm sideeffect "ld.acquire.gpu.u32 $0, [$1+4];", "=r,l,~{memory}"(i64 %handle)
  %change = xor i32 %now, %old
  %has_flipped = icmp slt i32 %change, 0
  br i1 %has_flipped, label %done, label %wait
done:
  call void asm sideeffect "barrier.sync 0;", "~{memory}"()
  ret i32 0
}

define internal i1 @heddle.is_origin(i32 %x, i32 %y, i32 %z) alwaysinline {
  %1 = or i32 %x, %y
  %2 = or i32 %1, %z
  %3 = icmp eq i32 %2, 0
  ret i1 %3
}
