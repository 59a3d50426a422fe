; A whole unit, with every kind of argument.
; CHECK: --mtriple=amdil
; HAS: il_cs_2_0 dcl_cb cb0[15]
; HAS: ;$$$$$$$$$$ endmain func 1025 ; __OpenCL_k_kernel dcl_num_thread_per_group 8, 2, 1
; HAS: dcl_lds_id(1) 32768 dcl_indexed_temp_array x1[3] dcl_cb cb2[4096] dcl_cb cb1[8]
; HAS: mov x1[1], cb1[6] mov x1[2], cb1[7]
; HAS: ushr r3._y__, cb1[5].x,
; HAS: ;cws:8:2:1
; HAS: ;pointer:arg0:i8:1:1:0:uav:11:1:RW:0:0 ;pointer:arg1:i8:1:1:16:hc:2:1:RO:0:0 ;pointer:arg2:i8:1:1:32:hl:1:1:RW:0:0
; HAS: ;value:arg3:i16:1:1:48 ;value:arg4:double:1:1:64 ;value:arg5:i8:4:1:80 ;value:arg6:struct:20:1:96
; HAS: ;#DATASTART:2:24 ;#i8:16:8:1:0:0:0:ff:ff:ff:ff ;#DATAEND:2 end
; CHECK: --mtriple=amdil --mattr=+debug
; HAS: ;memory:private:48 ;memory:local:16
; HAS: :16:c:11:
; HAS: :32:l:11:
; HAS: ;#DATASTART:24

@table = addrspace(2) constant [2 x i32] [i32 1, i32 -1]

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(2) %in, ptr addrspace(3) %scratch, i16 %short,
                           double %real, <4 x i8> %bytes, ptr byval([5 x i32]) %record) !reqd_work_group_size !0 {
  ret void
}

!0 = !{i32 8, i32 2, i32 1}
