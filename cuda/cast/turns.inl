FIRN_SHARED Real turn_of(Real rightward, Real ahead) {
  const Real share = rightward / (size_of(rightward) + size_of(ahead));
  return pick(ahead >= 0, share, with_sign_of(2.0F, rightward) - share);
}

FIRN_SHARED Real2 direction_of_turn(Real turn, Vec2 ahead) {
  const Real forward = 1 - size_of(turn);
  const Real rightward = with_sign_of(1 - size_of(forward), turn);
  const Real2 direction = ahead * forward + Vec2{ahead.y, -ahead.x} * rightward;
  return direction * (1 / length(direction));
}
