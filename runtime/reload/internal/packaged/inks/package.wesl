fn green() -> f32 {
    @if(dark) return 0;
    @else return 0.4;
}
