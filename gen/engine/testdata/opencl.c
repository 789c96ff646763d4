// opencl SOURCE NAME GROUPS N OUT_WORDS IN_WORDS does what speed.c does on the host, but
// through OpenCL on PoCL's device. It exits with 77 if there is none.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void check(cl_int status) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "OpenCL error %d\n", status);
    exit(1);
  }
}

static cl_device_id findPoCL(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(16, platforms, &count);
  for (cl_uint i = 0; i < count && i < 16; i++) {
    char name[256] = "";
    cl_device_id device;
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strstr(name, "Portable Computing Language") && clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS)
      return device;
  }
  exit(77);
}

int main(int argc, char **argv) {
  size_t block = 256, items = atoi(argv[3]) * block, outBytes = 4 * atoi(argv[5]), inBytes = 4 * atoi(argv[6]);
  int n = atoi(argv[4]);
  void *in = malloc(inBytes), *out = malloc(outBytes);
  if (fread(in, 1, inBytes, stdin) != inBytes)
    return 1;

  cl_int status;
  cl_device_id device = findPoCL();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  cl_program program = clCreateProgramWithSource(context, 1, (const char **)&argv[1], NULL, &status);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, argv[2], &status);
  cl_mem input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, inBytes, in, &status), output = clCreateBuffer(context, 0, outBytes, NULL, &status);
  check(clSetKernelArg(kernel, 0, sizeof output, &output));
  check(clSetKernelArg(kernel, 1, sizeof input, &input));
  check(clSetKernelArg(kernel, 2, sizeof input, &input));
  check(clSetKernelArg(kernel, 3, sizeof n, &n));

  long long best = 0;
  for (int run = 0; run < 6; run++) { // the first compiles
    struct timespec start, end;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &block, 0, NULL, NULL));
    check(clFinish(queue));
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    long long taken = (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec;
    if (run == 0 || taken < best)
      best = taken;
  }
  check(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, outBytes, out, 0, NULL, NULL));
  fwrite(out, 1, outBytes, stdout);
  fwrite(&best, 8, 1, stdout);
}
