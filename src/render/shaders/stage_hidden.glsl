// A face that liquid always hides. It is drawn for its depth, which spares the shading of what is behind.
out vec4 result;

void main() {
    result = vec4(0, 0, 0, 1);
}
