<script setup lang="ts">
defineProps<{ status: string; args: { accountId?: string }; result?: string; respond(result: string): void }>();
</script>

<template>
  <div class="approval">
    Delete {{ args.accountId }}?
    <span v-if="status === 'executing'">
      <button type="button" @click="respond('kept')">Keep</button>
      <button type="button" @click="respond('deleted')">Delete</button>
    </span>
    <em v-else>{{ result }}</em>
  </div>
</template>
