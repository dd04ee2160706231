<script setup lang="ts">
// The props fill in as the model writes them.
defineProps<{ city?: string; celsius?: number }>();
</script>

<template>
  <div class="weather"><strong>{{ city }}</strong> {{ celsius }}°</div>
</template>
